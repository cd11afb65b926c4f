"""Find the words, phrases and topics that go with an outcome."""
