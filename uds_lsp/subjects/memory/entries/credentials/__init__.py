"""The rules that find credentials: the formats that gitleaks knows, and the forms of any password."""
