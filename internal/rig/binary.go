package rig

// Binary returns the path of the program, built from the checkout, for a test that starts it in another way.
func Binary() string { return binary() }
