"""What chess programs and editors save text as."""

# Moves and settings are no language, so a wider choice goes astray: offered every encoding,
# chardet misreads Russian moves and the dots of 1…e5, and takes a .env for a mainframe's.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be", "cp1251", "cp1252", "gb18030"),
)
