@rem The npm scripts start with "exec", or Debian's sh would keep npm's signals from them. Windows has no such command.
@%*
