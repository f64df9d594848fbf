"""References that start from the models and share no code with the package."""
