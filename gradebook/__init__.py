"""A class's results: intake, marking, review, regrading, reports and exports."""
