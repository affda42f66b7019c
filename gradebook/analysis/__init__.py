"""The statistics of the class report. None of them changes a mark."""
