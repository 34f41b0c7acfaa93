"""One module per kind of result, each of which lays it out as a `Document`."""
