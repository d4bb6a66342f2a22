package shell

import (
	"net/url"
	"strings"

	"github.com/checkins/checkins/checkin/guard/internal/files"
	"github.com/checkins/checkins/internal/pattern"
)

var (
	// opensCredentials matches the command lines that print or change a credential store.
	opensCredentials = pattern.Lazy(`^(?:security (?:\S+ )*(?:(?:find|add|delete)-\w+-password|dump-keychain|export)|` +
		`secret-tool |(?:go)?pass |keyring |kwallet-query |op (?:read|item) |bw (?:get|list|export) |` +
		`gpg2? .*--export-secret|gh auth (?:token|status .*(?:-t|--show-token))|git credential|` +
		`gcloud auth .*print-|aws configure (?:get|export-credentials)|getent g?shadow)`)
	deletesTrees = pattern.Lazy(`(?i)^(?:(?:rimraf|del-cli|trash|trash-put|rmtrash)(?:@\S+)? |gio trash |rclone (?:purge|delete|sync) |` +
		`(?:remove-item|ri|del) .*-r|(?:rd|del) (?:.* )?/s|aws s3 (?:sync .*--delete|rb .*--force)|btrfs sub\w* del)`)
	endangersMachine = pattern.Lazy(`^(?:mkfs(?:\..+)?|mke2fs|mkswap|wipefs|[sc]?fdisk|parted|blkdiscard|diskutil|u?mount|shutdown|reboot|halt|poweroff)$`)
)

// stranger reads a program whose arguments the guard does not know the meaning of.
func (r *reader) stranger(c call) {
	r.changes(c.name)
	r.use(files.Write, orHere(nil)...)
	r.mentions(c.args...)
	line := c.name + " " + joined(c.args).text
	switch {
	case opensCredentials().MatchString(line):
		r.forbid("%s opens a credential store", c.name)
	case deletesTrees().MatchString(line):
		r.recursiveDelete(c.name)
	case endangersMachine().MatchString(c.name):
		r.unclear("%s can erase a disk or stop the machine", c.name)
	}
	r.passedCommand(c)
}

// passedCommand looks for a command among the arguments, since any program may be a wrapper.
func (r *reader) passedCommand(c call) {
	if among(c.parse("").first().text, "install uninstall add remove search show info") {
		return
	}
	for i, a := range c.args {
		name, more := programName(a.text), i+1 < len(c.args)
		switch {
		case more && among(name, escalators) && i > 0 && among(c.args[i-1].text, "run exec --"):
			r.dispatch(call{name, c.args[i+1:]})
		case more && among(name, escalators):
			r.unclear("%s may run %s", c.name, name)
		case more && among(language(name), "rm rimraf find rsync git xargs "+posixShells+" "+otherShells+" "+scripting):
			r.subshell(func() { r.dispatch(call{name, c.args[i+1:]}) })
			return
		case i > 0 && among(c.args[i-1].text, "-c --call --command --exec --cmd") && strings.Contains(a.text, " "):
			r.doubt++
			r.subshell(func() { r.script(a.text) })
			r.doubt--
		}
	}
}

// mentions judges every part of the arguments that could be a path, as in --config=x, -fx, @x and HEAD:x.
func (r *reader) mentions(args ...arg) {
	for _, a := range args {
		if address, err := url.Parse(a.text); err == nil && address.Scheme == "file" {
			r.use(files.Read, a.with(address.Path))
			continue
		} else if err == nil && address.Host != "" && address.Scheme != "" && !a.guessed {
			continue
		}
		if !strings.HasPrefix(a.text, "-") {
			r.use(files.Read, a)
		} else if len(a.text) > 2 && a.text[1] != '-' {
			r.use(files.Read, a.with(a.text[2:]))
		}
		if a.guessed {
			r.use(files.Read, unknown())
		}
		if !strings.ContainsAny(a.text, pathSeparators) {
			continue
		}
		for part := range strings.FieldsFuncSeq(a.text, func(c rune) bool { return strings.ContainsRune(pathSeparators, c) }) {
			if rest, ok := strings.CutPrefix(part, "~/"); ok {
				part = r.home + "/" + rest
			}
			// Two slashes start a URL's host, and three a local path.
			if !strings.HasPrefix(part, "//") || strings.HasPrefix(part, "///") {
				r.use(files.Read, a.with(part))
			}
		}
	}
}

const pathSeparators = "=@:,;<"
