import { h } from '../lib/dom.js';
import { dollars, monthName } from '../lib/format.js';
import { app } from '../lib/state.js';

const height = 40;

/** This month's spending against the limit, with a bar for each day. */
export function spendingChart(month) {
  const { spentUsd: spent, monthlyLimitUsd: limit } = app.status;
  const most = Math.max(...month.byDay);
  const bar = (usd, day) => {
    const size = usd > 0 ? Math.max(3, (height * usd) / most) : 1.5;
    return h(usd > 0 ? 'rect.spent' : 'rect', { x: day * 10 + 1, y: height - size, width: 8, height: size });
  };
  return h(
    'div.stack.tight',
    h(
      'p.amount',
      h('strong', dollars(spent)),
      limit == null ? ' this month, with no limit' : ` of ${dollars(limit)} this month`,
    ),
    limit != null &&
      h(spent < limit ? 'progress' : 'progress.full', {
        value: limit ? spent : 1,
        max: limit || 1,
        'aria-label': 'Spending against the limit',
      }),
    most > 0 &&
      h(
        'svg.days',
        {
          viewBox: `0 0 ${month.byDay.length * 10} ${height}`,
          preserveAspectRatio: 'none',
          role: 'img',
          'aria-label': `Spending by day in ${monthName(month.month)}: at most ${dollars(most)} a day`,
        },
        month.byDay.map(bar),
      ),
    most > 0 &&
      h('p.axis', { 'aria-hidden': true }, h('span', '1'), h('span', 'by day'), h('span', month.byDay.length)),
  );
}
