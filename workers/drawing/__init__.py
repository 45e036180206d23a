"""Draws the pictures. Users' text is only ever drawn as text, never put into markup."""
