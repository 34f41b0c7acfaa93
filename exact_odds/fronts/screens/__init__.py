"""The page's own answers, already worded and rounded. They may change with any release."""
