"""An author's tools: `init`, `list`, `preview` and `check`."""
