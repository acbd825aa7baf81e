"""Plain text: sentences, tokens, numbers and language."""
