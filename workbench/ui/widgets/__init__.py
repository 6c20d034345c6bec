"""The parts that views are made of. None of them takes plain text for markup."""
