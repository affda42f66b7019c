"""The review page: marking, held files and the entry of handwritten papers."""
