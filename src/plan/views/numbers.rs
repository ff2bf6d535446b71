use crate::kernel::prelude::*;

/// More digits than any task's number has.
const MOST_DIGITS: u32 = 10;

#[derive(Deserialize, JsonSchema)]
pub struct TaskNumbers {
    start: Option<Trimmed<0, 20>>,
    limit: Whole<1, 200>,
}

impl ReadTool for TaskNumbers {
    const ABOUT: About = About::new(
        Scope::PlanRead,
        "task_numbers",
        "Task numbers",
        "The numbers that begin with some digits, lowest first, or else the newest.",
    )
    .unlisted();
    type Output = Vec<String>;

    async fn run(self, cx: Context<'_>) -> Result<Vec<String>> {
        let select = sql!("SELECT json_quote(CAST(ref AS TEXT)) FROM");
        let numbers = match self
            .start
            .as_deref()
            .map(|digits| digits.trim_start_matches('#'))
            .filter(|it| !it.is_empty())
        {
            None => select.then(sql!("tasks WHERE workspace_id = ? ORDER BY ref DESC", cx.workspace)),
            Some(digits) => {
                // 4 begins 4, 40 to 49, 400 to 499 and so on, each of which is one run of the index.
                let start = digits.parse::<u32>().unwrap_or_default();
                let run = |power| {
                    [i64::from(start), i64::from(start) + 1].map(|end| end.saturating_mul(10_i64.pow(power)))
                };
                let runs =
                    Param::list((0..MOST_DIGITS).filter(|_| start > 0).map(|power| run(power).to_vec()));
                select.then(sql!(
                    "json_each(?) CROSS JOIN tasks ON workspace_id = ? AND ref >= value ->> 0 AND ref < value ->> 1",
                    runs,
                    cx.workspace
                ))
            }
        };
        cx.load(numbers.limit(self.limit.size()).all()).await
    }
}
