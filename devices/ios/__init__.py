"""The iOS driver: WebDriverAgent, over HTTP or usbmux."""
