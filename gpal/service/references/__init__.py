"""What people consult as they edit: memory, glossary, instructions and answers."""
