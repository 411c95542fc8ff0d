"""The People, Team and Timesheet pages."""
