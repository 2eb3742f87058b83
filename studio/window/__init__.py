"""The wiring between the widgets and the phone, the model and the files."""
