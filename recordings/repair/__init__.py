"""Finding a recorded element again after the app has changed."""
