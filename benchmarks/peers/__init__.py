"""What a user would write instead. Each peer does whole runs."""
