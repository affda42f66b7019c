"""The feedback pages and the class report."""
