//! iCalendar's content lines. The `icalendar` crate's own folding takes quadratic time and overruns 75 octets.

const MOST_OCTETS: usize = 75;

#[derive(Default)]
pub(super) struct Lines(pub String);

impl Lines {
    /// The name may have parameters. A user's text must be `escaped` first.
    pub fn add(&mut self, name: &str, value: &str) -> &mut Self {
        let mut used = 0;
        for letter in [name, ":", value].into_iter().flat_map(str::chars) {
            if used + letter.len_utf8() > MOST_OCTETS {
                self.0.push_str("\r\n ");
                used = 1;
            }
            self.0.push(letter);
            used += letter.len_utf8();
        }
        self.0.push_str("\r\n");
        self
    }
}

pub(super) fn escaped(text: &str) -> String {
    let text = text
        .replace('\\', r"\\")
        .replace(',', r"\,")
        .replace(';', r"\;")
        .replace("\r\n", "\n")
        .replace(['\r', '\n'], r"\n");
    text.replace(|letter: char| letter.is_control() && letter != '\t', "")
}
