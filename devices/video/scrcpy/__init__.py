"""Video and input through the server that scrcpy runs on an Android phone."""
