"""What is kept on disk: projects, settings, results, reviews and notes."""
