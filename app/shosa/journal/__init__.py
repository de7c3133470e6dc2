"""The `.shosa` file, and the journal that a stage keeps in order to write one."""
