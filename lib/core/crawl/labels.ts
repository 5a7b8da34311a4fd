import { snakeCase } from '../secrets/names.ts';

/** These match a label in lower case, with single spaces between its words. The crawl's tab is given them too. */
export const LABELS = {
  /** Never used, whatever the approval says. */
  destructive:
    /^(?:\S+ ){0,2}(?:(?:log|sign) ?(?:me )?(?:out|off)|abmelden|ausloggen|d[ée]connexion|d[ée]connecter|cerrar sesi[oó]n|uitloggen|выйти|выход|退出|ログアウト)(?: |$)|^(?:(?:yes|permanently|bulk|force) )?(?:delete|remove|destroy|erase|wipe|purge|trash|discard|deactivate|revoke|terminate|unsubscribe|disconnect|shut ?down|reboot|(?:close|cancel) (?:my |this )?(?:account|subscription)|end session|supprimer|eliminar|borrar|excluir|elimina|удалить|删除|削除)(?: |$)|^(?:\S+ )?(?:löschen|entfernen|verwijderen)$/u,
  changing:
    /^(?:accept|activate|add|approve|archive|assign|ban|block|book now|buy|cancel|change|check ?out|clear|confirm|create|decline|disable|dismiss|donate|empty|enable|flush|(?:un)?follow|import|install|invite|join|leave|(?:un|dis)?like|(?:un)?lock|mark (?:as|all|read)|merge|move|order now|pay|place (?:order|bid)|post (?:comment|reply|review)|(?:un)?publish|purchase|redeem|refund|register|reject|rename|reply|resend|reset|restart|restore|revert|save|send|sign up|subscribe|suspend|transfer|update|upload|(?:up|down)?vote|withdraw)(?: \S+){0,3}$/u,
  /** For the class names and ids of icons. */
  destructiveIcon: /(?:^| )(?:trash|delete|destroy|remove|(?:log|sign) ?(?:out|off)|power off)(?: |$)/u,
};

export type Risk = 'destructive' | 'changing';

/** What a link or a control says of itself. */
export interface Look {
  labels: string[];
  /** Its class names and id, and those of its icons. */
  hints: string;
}

export function riskOfLook({ labels, hints }: Look): Risk | undefined {
  const words = labels.map((label) =>
    label
      .slice(0, 200)
      .toLowerCase()
      .replace(/[^\p{L}]+/gu, ' ')
      .trim(),
  );
  if (words.some((label) => LABELS.destructive.test(label))) return 'destructive';
  if (LABELS.destructiveIcon.test(snakeCase(hints.slice(0, 500)).replaceAll('_', ' '))) return 'destructive';
  return words.some((label) => LABELS.changing.test(label)) ? 'changing' : undefined;
}
