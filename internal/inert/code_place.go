package inert

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/checkins/checkins/internal/pattern"
)

// reach is how many bytes may lie between a number and the word that says what it is.
const reach = 96

// A six-digit order number and a six-digit code differ only by what they are called.
// These words decide which digits are masked, and never whether a thing is told.
const (
	secretWords = `\b(?:pins?|otp|totp|2fa|m?(?-i:TAN)|passcodes?|` +
		`(?:one.time|single.use|temporary|verification|security|sign.?in|log.?in|access|authentication|two.factor|guard|reset) (?:code|password)s?)\b|` +
		`(?:anmelde|einmal|sicherheits|verifizierungs)code|code de (?:v[ée]rification|connexion|s[ée]curit[ée])|c[oó]digo de (?:verifica|segur|aces|acces)|` +
		`geheimzahl|пин|验证码|驗證碼|認証|暗証|인증`
	codeWords = `codes?\b|\bc[oó]di(?:gos?|ce|ci)\b|\bcod(?:ul)?\b|k[oó]o?d(?:e|en|i|isi|u|unuz|as|s|ja|ot|y)?\b|\bmã|` +
		`код|κωδικ|קוד|رمز|کد|कोड|รหัส|码|碼|コード|코드`
	letters       = `\b(?:[A-Z]{5,10}|[a-z]+(?:-[a-z]+){2,})\b`
	passwordWords = `passw(?:or[dt]s?)\b|mot de passe|contraseña|\bsenha|\bclave\b|şifre|hasło|пароль|パスワード|비밀번호`
)

var (
	secretCue = pattern.Lazy(`(?i)` + secretWords)
	codeCue   = pattern.LazySieve(`(?i)` + secretWords + `|` + codeWords)
	anyCue    = pattern.LazySieve(`(?i)` + secretWords + `|` + codeWords + `|` + passwordWords)
	// otherCode ends what comes before "code" when that is no secret.
	otherCode = pattern.Lazy(`(?i)\b(?:zip|post|postal|area|bar|sort|error|exit|status|promo|discount|coupon|dress|source|qr|` +
		`booking|reservation|order|tracking|reference|flight) ?$`)
	// purpose follows a code that is not called one: "Use 482913 to sign in".
	purpose = pattern.Lazy(`(?i)^ (?:to (?:sign.?in|log.?in|verify|authenticate|reset)|(?:ein, )?um (?:dich|sich) anzumelden|pour (?:vous|te) connecter|para iniciar ses)`)
	// spelledCode is one with no digit. It could as well be a word, as in "Your code is EXPIRED".
	spelledCode = pattern.Lazy(`(?i:code(?: is:?|:))\s+(` + letters + `)|(` + letters + `) (?i:is your (?:\S+ ){0,3}code)\b`)
	// introduces ends words that lead up to a value: "for the locker is", "pour la porte :".
	introduces = pattern.Lazy(`(?i)(?:[:：=]|\s(?:is|ist|es|est|é|è|to))\s*$`)
)

// AsksForCodes reports whether s speaks of one-time codes or PINs.
func AsksForCodes(s string) bool {
	for _, at := range codeCue().FindWithin(s, 0, len(s)) {
		if !otherCode().MatchString(tailOf(s[:at[0]])) {
			return true
		}
	}
	return false
}

// maskSpelled hides the letters that s calls a code.
func maskSpelled(s string) string {
	if !strings.Contains(strings.ToLower(s), "code") {
		return s // The pattern is slow.
	}
	var found []candidate
	for _, at := range spelledCode().FindAllStringSubmatchIndex(s, -1) {
		if !otherCode().MatchString(tailOf(s[:at[0]])) {
			found = append(found, candidate{from: max(at[2], at[4]), to: max(at[3], at[5])})
		}
	}
	return mask(s, found, func(candidate) bool { return true })
}

// codesIn says which of the asked values stand where a code does: set apart, or beside a word for one.
func (in search) codesIn(texts []string, asked []candidate) map[string]bool {
	known := map[string]bool{}
	for _, c := range asked {
		known[c.value] = false
	}
	isSettled := func(c candidate) bool {
		isCode, isAsked := known[c.value]
		return isCode || !isAsked
	}
	for _, s := range texts {
		s = Strip(s)
		found := in.candidates(s)
		open := slices.DeleteFunc(slices.Clone(found), isSettled)
		for _, c := range open {
			if c.named || isSetApart(s, c) || purpose().MatchString(head(s[c.to:], reach)) && !isReference(s[:c.from]) {
				known[c.value] = true
			}
		}
		for _, cue := range cuesNear(s, open) {
			if c, ok := namedBy(s, cue[0], cue[1], found); ok {
				known[c.value] = true
			}
		}
	}
	return known
}

// cuesNear searches only the text around the candidates, as the pattern is slow.
func cuesNear(s string, near []candidate) (cues [][]int) {
	const margin = 2 * reach // A word that is cut at this distance names none of them.
	for i := 0; i < len(near); {
		from, to := near[i].from-margin, near[i].to+margin
		for i++; i < len(near) && near[i].from-margin <= to; i++ {
			to = near[i].to + margin
		}
		cues = append(cues, anyCue().FindWithin(s, max(from, 0), min(to, len(s)))...)
	}
	return cues
}

// namedBy returns the candidate that the word s[from:to] names: the one after it, or else the one before.
func namedBy(s string, from, to int, found []candidate) (candidate, bool) {
	if otherCode().MatchString(tailOf(s[:from])) {
		return candidate{}, false
	}
	secret := secretCue().MatchString(s[from:to])
	fits := func(c candidate) bool { return (secret || !c.mixed) && !isReference(s[:c.from]) }
	next := sort.Search(len(found), func(i int) bool { return found[i].from >= to })
	for _, c := range found[next:] {
		between := s[to:c.from]
		if len(between) > reach {
			break
		}
		adjacent := len(strings.Fields(between)) <= 1 && !strings.ContainsAny(between, ".,;!?")
		long := !c.mixed && utf8.RuneCountInString(c.value) >= 6
		if fits(c) && (adjacent || long || introduces().MatchString(between)) {
			return c, true
		}
	}
	if next == 0 {
		return candidate{}, false
	}
	c := found[next-1]
	between := s[min(c.to, from):from]
	sameClause := len(between) <= reach/2 && !strings.ContainsAny(between, ".,;:!?(\n")
	return c, fits(c) && sameClause && !year().MatchString(c.value) && !flight().MatchString(tailOf(s[:c.to]))
}

// isSetApart reports whether c has six to eight digits, and opens its text or has a line of its own
// under a sentence. Under a word or two it is a field of a receipt.
func isSetApart(s string, c candidate) bool {
	digits := utf8.RuneCountInString(c.value)
	if c.mixed || digits < 6 || digits > 8 || isReference(s[:c.from]) {
		return false
	}
	if c.from == 0 {
		return digits == 6
	}
	before := strings.TrimSpace(tailOf(s[:c.from]))
	above := before[strings.LastIndex(before, "\n")+1:]
	const fieldName = 20
	return standsAlone(s, c) && len(above) > fieldName
}

func standsAlone(s string, c candidate) bool {
	isPadding := func(r rune) bool { return r != '\n' && unicode.IsSpace(r) }
	before, after := strings.TrimRightFunc(s[:c.from], isPadding), strings.TrimLeftFunc(s[c.to:], isPadding)
	return (before == "" || strings.HasSuffix(before, "\n")) && (after == "" || after[0] == '\n')
}

// isReference reports whether before ends in "#" or "order number". What is called a code may be a secret all the same.
func isReference(before string) bool {
	cue := referenceCue().FindString(tailOf(before))
	return cue != "" && !AsksForCodes(cue)
}

// tailOf is as much of the end of s as can bear on what follows.
func tailOf(s string) string { return s[max(0, len(s)-reach):] }
