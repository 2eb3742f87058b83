"""Views of the phone: its picture and its tree."""
