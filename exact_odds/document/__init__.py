"""Results as people and programs read them: one neutral document, and a writer per format."""
