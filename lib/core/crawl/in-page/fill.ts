/** Gives a field a harmless value that it accepts, if it has none, and tells the page's scripts. */
export function fillField(field: Element): void {
  const BY_TYPE: Record<string, string> = {
    email: 'test@example.com',
    url: 'https://example.com/',
    tel: '5555550100',
    number: '1',
    date: '2025-01-15',
    month: '2025-01',
    week: '2025-W03',
    time: '12:00',
    'datetime-local': '2025-01-15T12:00',
    password: 'Not-a-password-1',
  };
  const BY_NAME: [RegExp, string][] = [
    [/mail/i, 'email'],
    [/url|website/i, 'url'],
    [/phone|mobile/i, 'tel'],
    [/date/i, 'date'],
    [/qty|quantity|amount|count|number|price|page|(?:^|_)id$/i, 'number'],
  ];
  const tell = (): void => {
    for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  };

  if (field instanceof HTMLSelectElement) {
    const choice = [...field.options].find(({ value, disabled }) => value !== '' && !disabled);
    if (field.value !== '' || !choice) return;
    choice.selected = true;
    return tell();
  }
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) || field.disabled) return;
  if (field instanceof HTMLInputElement && /^(?:checkbox|radio)$/.test(field.type)) {
    const group = [...(field.form?.elements ?? [field])].filter((other) => other.getAttribute('name') === field.name);
    const isNeeded = field.required || field.type === 'radio';
    if (isNeeded && !group.some((other) => other.matches(':checked'))) field.click();
    return;
  }
  if (field.value !== '' || field.readOnly || /^(?:hidden|file|submit|button|image|reset)$/.test(field.type)) return;

  const type = field.type in BY_TYPE ? field.type : BY_NAME.find(([name]) => name.test(field.name || field.id))?.[1];
  const usual = (BY_TYPE[type ?? ''] ?? 'test').padEnd(field.minLength, 'x');
  const digits = Array.from({ length: 16 }, (_, length) => '1'.repeat(length + 1));
  for (const value of [usual, field.getAttribute('min') ?? '', field.placeholder, ...digits, 'TEST', 'Test1', usual]) {
    // Through the prototype, because React ignores a change made through its own setter.
    Reflect.set(
      Object.getPrototypeOf(field),
      'value',
      field.maxLength > 0 ? value.slice(0, field.maxLength) : value,
      field,
    );
    if (field.value !== '' && field.validity.valid) break;
  }
  tell();
}
