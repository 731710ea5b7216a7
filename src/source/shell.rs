//! Quoting the words of a command that we suggest, for the shell that it will be typed into.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShellSyntax {
    Posix,
    PowerShell,
    CommandPrompt,
}

impl ShellSyntax {
    pub fn in_use() -> Self {
        if cfg!(windows) {
            Self::on_windows(|name| std::env::var_os(name).is_some())
        } else {
            Self::Posix
        }
    }

    /// Git Bash, MSYS2 and Cygwin set one of the first two variables, and the Command Prompt sets `PROMPT`.
    fn on_windows(is_set: impl Fn(&str) -> bool) -> Self {
        if is_set("MSYSTEM") || is_set("SHELL") {
            Self::Posix
        } else if is_set("PROMPT") {
            Self::CommandPrompt
        } else {
            Self::PowerShell
        }
    }

    /// A word as it has to be typed for the shell to pass it on unchanged.
    pub fn quote(self, word: &str) -> String {
        if self.passes_bare(word) {
            return word.to_owned();
        }
        match self {
            Self::Posix => format!("'{}'", word.replace('\'', r"'\''")),
            Self::PowerShell => for_powershell(word),
            Self::CommandPrompt => for_command_prompt(word),
        }
    }

    fn passes_bare(self, word: &str) -> bool {
        let signs = match self {
            Self::Posix => "_-./=+:,%",
            Self::PowerShell => r"_-./=+:\%",
            Self::CommandPrompt => r"_-./=+:\",
        };
        // PowerShell cuts `-a.b` in two.
        let is_cut = self == Self::PowerShell && word.starts_with('-') && word.contains(['.', ':']);
        let is_plain = |letter: char| letter.is_alphanumeric() || signs.contains(letter);
        !word.is_empty() && !is_cut && word.chars().all(is_plain)
    }
}

/// PowerShell takes curly apostrophes for quotes too.
fn for_powershell(word: &str) -> String {
    let mut quoted = String::new();
    for letter in word.chars() {
        if matches!(letter, '\'' | '\u{2018}'..='\u{201b}') {
            quoted.push(letter);
        }
        quoted.push(letter);
    }
    format!("'{quoted}'")
}

/// A program on Windows splits its own command line, where backslashes are special only before a quote.
/// The Command Prompt fills in `%name%` even between quotes, so such signs are put outside them.
fn for_command_prompt(word: &str) -> String {
    let names_a_variable = word.rsplit_once('%').is_some_and(|(before, _)| {
        let mut names = before.split('%').skip(1);
        names.any(|name| name.starts_with(char::is_alphabetic))
    });
    let mut quoted = String::new();
    for letter in word.chars() {
        match letter {
            '"' => push_quote(&mut quoted, r#""""#),
            '%' if names_a_variable => push_quote(&mut quoted, r#""^%""#),
            _ => quoted.push(letter),
        }
    }
    push_quote(&mut quoted, "\"");
    format!("\"{quoted}")
}

/// Doubles the backslashes that would come before the quote.
fn push_quote(text: &mut String, quote: &str) {
    let backslashes = text.len() - text.trim_end_matches('\\').len();
    text.push_str(&"\\".repeat(backslashes));
    text.push_str(quote);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_shells_are_told_by_their_variables() {
        let with = |set: &[&str]| ShellSyntax::on_windows(|name| set.contains(&name));
        assert_eq!(with(&[]), ShellSyntax::PowerShell);
        assert_eq!(with(&["PROMPT"]), ShellSyntax::CommandPrompt);
        assert_eq!(with(&["PROMPT", "MSYSTEM"]), ShellSyntax::Posix);
    }

    #[test]
    fn powershell_takes_single_quotes_and_doubles_those_within() {
        for (word, typed) in [
            (r"game\duel.toml", r"game\duel.toml"),
            ("tables.hit[a,b]=3", "'tables.hit[a,b]=3'"),
            ("a,b", "'a,b'"),
            ("--set=a.b", "'--set=a.b'"),
            ("Jo's $5 Jo’s", "'Jo''s $5 Jo’’s'"),
        ] {
            assert_eq!(ShellSyntax::PowerShell.quote(word), typed);
        }
    }

    #[test]
    fn the_command_prompt_takes_double_quotes() {
        for (word, typed) in [
            (r"game\duel.toml", r"game\duel.toml"),
            ("rounds<=3", r#""rounds<=3""#),
            (r"my game\", r#""my game\\""#),
            (r#"12" gun"#, r#""12"" gun""#),
            ("55%..65%", r#""55%..65%""#),
            ("a%path%b", r#""a"^%"path"^%"b""#),
            ("", r#""""#),
        ] {
            assert_eq!(ShellSyntax::CommandPrompt.quote(word), typed);
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_posix_shell_gives_each_word_back() {
        for word in ["", "a.b=1", "Jo's $HOME", r#"12" gun\"#, "hit[*,a]<3", "~"] {
            let script = format!("printf %s {}", ShellSyntax::Posix.quote(word));
            let printed = std::process::Command::new("sh")
                .args(["-c", &script])
                .output();
            assert_eq!(printed.unwrap().stdout, word.as_bytes());
        }
    }
}
