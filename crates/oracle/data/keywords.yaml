# Schemas without rules, each with the values that it is tried on.
- [{type: integer, multipleOf: 2}, [0, 3, -4, 3000000001, 9007199254740993]]
- [{type: number, multipleOf: 0.1}, [0.3, 0.35, 1, 0, 1.0e-12, 100000000.05]]
- [{type: number, multipleOf: 2.5}, [5, 4, 7.5, 7.6]]
- [{type: string, format: uri}, ["http://{host}/a", /a, a, "a:b", "http://a:b", "http://a/%zz", "http://[::1]:1/", "http://a b", "http://a/b c", "*"]]
- - {type: string, format: email}
  - [a@b, a@b.c, a.@b, a..b@c, a@b., "A B <a@b>", "<a@b>", "a b@c", '"a b"@c', "a@[1.2.3.4]", "a@[b]", é@é.com, "a@b (c)", "a@b, c@d", "g: a@b;", "@b", "a@", " a@b ", "A <a@b", a@b@c]
- [{type: string, format: duration}, [1d, 1 month, 5, "5", x, "1 fortnight", 1.5d]]
- [{type: string, pattern: "^[--/]$"}, [., "-", a]]
- [{type: string, pattern: '^[\p{L}\p{N}]{1,128}$'}, ["#", é1, a]]
