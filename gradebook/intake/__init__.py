"""Takes students' work into the record."""
