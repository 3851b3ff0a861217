c = get_config()  # noqa: F821
c.CourseDirectory.course_id = "optimization"
c.Execute.timeout = 120  # seconds for a cell
