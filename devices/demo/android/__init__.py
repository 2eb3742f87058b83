"""The demo phone as adb and uiautomator2 see it."""
