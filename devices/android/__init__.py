"""The Android driver: adb, and the uiautomator2 server on the phone."""
