"""The methods of `study fit`."""
