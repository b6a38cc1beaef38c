// The driver does the copying, so there is no kernel to time.
