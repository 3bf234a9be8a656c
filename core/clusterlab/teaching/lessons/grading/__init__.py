"""A folder of students' projects -> marks, copies, missed steps and sheets."""
