package shell

import (
	"path/filepath"
	"strings"

	"github.com/checkins/checkins/checkin/guard/internal/files"
)

// fileTool reads the programs that remove, move, copy and pack files.
func (r *reader) fileTool(c call) bool {
	switch c.name {
	case "find":
		r.find(c)
		return true
	case "fd", "fdfind":
		r.fd(c)
		return true
	case "git":
		r.subshell(func() { r.git(c) })
		return true
	case "rm", "srm", "wipe", "unlink", "shred", "rmdir":
		r.remove(c)
	case "cp", "mv", "ln", "link", "install", "scp", "ditto":
		r.transfer(c)
	case "rsync":
		r.rsync(c)
	case "tar", "bsdtar":
		r.tar(c)
	case "zip", "7z", "7za", "rar", "unzip", "unrar", "cpio", "pax", "gzip", "gunzip", "pigz", "zstd", "rename":
		r.archive(c)
	case "chmod", "chown", "chgrp", "chattr", "chflags", "setfacl":
		r.use(files.Permit, c.parse("").operands...)
	case "tee", "touch", "truncate", "mkdir", "sponge":
		r.use(files.Write, c.parse("").operands...)
	case "dd":
		for _, a := range c.args {
			if name, path, _ := strings.Cut(a.text, "="); name == "of" {
				r.use(files.Write, a.with(path))
			}
		}
		r.mentions(c.args...)
	default:
		return false
	}
	r.changes(c.name)
	r.mentions(guessedOnly(c.args)...)
	return true
}

func (r *reader) remove(c call) {
	o := c.parse("")
	switch {
	case o.has("r R --recursive"):
		r.recursiveDelete(c.name + " -r")
	case (r.input.tree || r.treeSubstituted) && anyGuessed(c.args):
		r.recursiveDelete(c.name + " on what find lists")
	}
	r.use(files.Displace, o.operands...)
}

func (r *reader) transfer(c call) {
	valued := "t S --target-directory --suffix"
	switch c.name {
	case "install":
		valued += " m o g --mode --owner --group"
	case "scp":
		valued = "P i F o S J l c"
		r.unclear("scp copies files to or from another machine")
		r.mentions(c.args...)
	}
	o := c.parse(valued)
	sources, targets := o.operands, o.values("t --target-directory")
	if len(targets) == 0 && len(sources) > 1 {
		sources, targets = sources[:len(sources)-1], sources[len(sources)-1:]
	}
	for _, target := range orHere(targets) {
		for _, source := range sources {
			if !r.spend(1) {
				return
			}
			r.deliver(source, target, o.has("T --no-target-directory") || c.name == "ditto")
			if o.has("--parents") {
				r.use(files.Write, target.with(target.text+"/"+source.text))
			}
			if c.name == "ln" && o.has("s --symbolic") && !filepath.IsAbs(source.text) {
				// A relative link is read from where the link is.
				r.use(files.Copy, source.with(r.folderOf(target)+"/"+source.text))
			}
		}
	}
	if c.name == "mv" {
		r.use(files.Displace, sources...)
	}
	r.use(files.Copy, sources...)
}

func (r *reader) isDir(path arg) bool {
	return files.IsDir(files.Join(r.dir(), path.text))
}

func (r *reader) folderOf(target arg) string {
	if r.isDir(target) {
		return target.text
	}
	return filepath.Dir(target.text)
}

// deliver judges the place where source ends up: inside target if that is a folder, unless it is merged with it.
func (r *reader) deliver(source, target arg, merged bool) {
	r.use(files.Write, target)
	if name := filepath.Base(source.text); !merged && name != "." && name != ".." && r.isDir(target) {
		target = target.with(target.text + "/" + name)
	}
	r.use(files.Fill, target)
}

func (r *reader) rsync(c call) {
	const filters = "f --filter --exclude --include"
	const programs = "e --rsh --rsync-path"
	o := c.parse(filters + " " + programs)
	for _, f := range o.flags {
		if strings.HasPrefix(f.name, "--del") && !strings.HasPrefix(f.name, "--dela") || strings.HasPrefix(f.name, "--rem") && f.name != "--remote-option" {
			r.recursiveDelete("rsync " + f.name)
		}
	}
	for _, line := range o.values(programs) {
		r.subshell(func() { r.code(line) })
	}
	r.mentions(append(o.otherValues(filters+" "+programs), o.operands...)...)
	if o.has("R --relative --files-from") {
		r.unclear("rsync is given paths that the guard cannot follow")
	}
	for _, source := range o.operands[:max(len(o.operands)-1, 0)] {
		r.use(files.Copy, source)
		r.deliver(source, o.operands[len(o.operands)-1], strings.HasSuffix(source.text, "/"))
	}
}

func (r *reader) tar(c call) {
	const programs = "I F --use-compress-program --to-command --checkpoint-action --info-script --new-volume-script --rsh-command"
	o := parse(dashedTar(c.args), "f C T X b --file --directory --files-from --exclude --exclude-from "+programs, false)
	if o.has("--remove-files --recursive-unlink") {
		r.recursiveDelete("tar with a flag that removes files")
	}
	for _, line := range o.values(programs) {
		r.subshell(func() { r.code(line.with(strings.TrimPrefix(line.text, "exec="))) })
	}
	if o.has("T P --files-from --absolute-names") {
		r.unclear("tar is given paths that the guard cannot follow")
	}
	r.mentions(o.otherValues("C --directory --exclude " + programs)...)
	dirs := o.values("C --directory")
	if o.has("x --extract --get") {
		r.unpackInto(dirs)
	}
	for _, dir := range orHere(dirs) {
		if !r.spend(len(o.operands)) {
			return
		}
		for _, member := range o.operands {
			r.use(files.Copy, member.with(files.Join(dir.text, member.text)))
		}
	}
}

// dashedTar rewrites the old form, `tar czf x`, as `tar -c -z -f x`.
func dashedTar(args []arg) (dashed []arg) {
	if len(args) == 0 || strings.HasPrefix(args[0].text, "-") {
		return args
	}
	rest := args[1:]
	for _, letter := range args[0].text {
		dashed = append(dashed, args[0].with("-"+string(letter)))
		if strings.ContainsRune("fCTXbIF", letter) && len(rest) > 0 {
			dashed, rest = append(dashed, rest[0]), rest[1:]
		}
	}
	return append(dashed, rest...)
}

// unpackInto only asks about the current folder, which the command did not aim at.
func (r *reader) unpackInto(dirs []arg) {
	if len(dirs) == 0 {
		r.use(files.Write, orHere(nil)...)
		r.doubt++
		defer func() { r.doubt-- }()
	}
	r.use(files.Fill, orHere(dirs)...)
}

func (r *reader) archive(c call) {
	o := c.parse("x")
	switch {
	case c.name == "zip" && o.has("m --move") && o.has("r R --recurse-paths"), among("-sdel", joined(c.args).text):
		r.recursiveDelete(c.name + " with a flag that removes files")
	case among(c.name, "cpio pax rename") || o.has("@"):
		r.unclear("%s is given paths that the guard cannot follow", c.name)
	case c.name == "unzip" && !o.has("l t p"):
		o = c.parse("x d")
		r.unpackInto(o.values("d"))
	case among(c.name, "7z 7za rar unrar") && among(o.first().text, "x e"):
		r.unpackInto(c.parse("o").values("o"))
	}
	r.use(files.Copy, o.operands...)
}
