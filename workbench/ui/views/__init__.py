"""What the middle of the window shows. Each is imported when it is first opened."""
