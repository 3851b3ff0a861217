"""`fit`, `certify`, and the algorithms that use the SVM's structure."""
