"""The parts of check_certificates.py."""
