"""The claims of the two bundled documents, in the format that users write."""
