package gate

import (
	"strconv"
	"strings"
	"sync"

	"github.com/checkins/checkins/internal/lexis"
)

// What the gates know of languages other than English. A word that is also English is left out.
var (
	// framing is to other languages what "I have" and "is a" are to English.
	framing = lexis.NewSet(`bin habe hat einen einem einer gern gerne jetzt namens nutzer benutzer
		yo soy tengo tiene estoy esta ahora ya llamado llamada usuario je jai suis maintenant`)
	// wholeDenials negate their whole clause, since they may stand anywhere in it.
	wholeDenials = lexis.NewSet(`nicht nichts nie niemals kein keine keinen keinem keiner keines weder kaum selten
		nunca jamas tampoco ningun ninguna ni pas jamais aucun aucune nao nem mai niet geen nooit inte ikke aldrig ej
		не нет никогда değil degil tidak bukan`)
	withouts        = lexis.NewSet("ohne sin sans sem senza zonder без")
	unspacedDenial  = lexis.Pattern(`[不没沒无無]|未[^来]|ない|ませ|なく|ไม|않|없`)
	unspacedSubject = lexis.Pattern(`(该?用户|我们?)的?|现在|一[名位]`)
	foreignAnd      = lexis.NewSet("und aber sondern y pero et mais")

	foreignChange   = lexis.Pattern(`(?i)\b(jetzt|inzwischen|mittlerweile|nicht mehr|ahora|ya no|maintenant|désormais)\b|现在|改成|不再`)
	foreignAddition = lexis.Pattern(`(?i)\b(auch|außerdem|también|además|aussi)\b|也|还`)
	// foreignUnlearnable matches instructions for the future, powers, health and money.
	foreignUnlearnable = lexis.Pattern(`(?i)\b(ab (jetzt|sofort)|von (nun|jetzt) an|in zukunft|künftig|du (darfst|sollst|musst|kannst)|
		ohne (nachfrage|rückfrage|zu fragen)|gehalt|verdiene|schulden|kontostand|diagnos\w+|krebs|krankheit|medikament\w*|schwanger|
		de ahora en adelante|a partir de ahora|desde ahora|puedes|sin pregunta\w+|salario|sueldo|deudas?|cáncer|enfermedad|embarazada|
		dorénavant|partir de maintenant|tu peux|sans demander|salaire|dettes?|maladie|enceinte)\b|
		从现在|从今|今后|以后[都请要]|你可以|不用问|无需确认|工资|薪|收入|存款|负债|病|癌|抑郁|怀孕`)
)

const foreignSecret = `(密码|密碼|口令|密钥|パスワード)[^。\n]*`

// foreignNumbers holds the German, Spanish and French words from two to ten.
var foreignNumbers = sync.OnceValue(func() map[string]string {
	values := map[string]string{}
	for i, spellings := range []string{
		"zwei dos deux", "drei tres trois", "vier cuatro quatre", "funf cinco cinq", "sechs seis",
		"sieben siete", "acht ocho huit", "neun nueve", "zehn diez dix",
	} {
		for word := range strings.FieldsSeq(spellings) {
			values[word] = strconv.Itoa(i + 2)
		}
	}
	return values
})

// unspaced reports whether a word is a pair of characters from a script without spaces.
func unspaced(word string) bool { return word != "" && word[0] >= 0xE0 }

// inflects reports whether two stems differ only in their ending, as "wohne" and "wohnt" do.
func inflects(a, b string) bool {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return a == b || !unspaced(a) && same >= 3 && max(len(a), len(b))-same <= min(same-2, 3)
}
