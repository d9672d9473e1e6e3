"""The papers' systems, tables and figures. The resolver imports nothing from here."""
