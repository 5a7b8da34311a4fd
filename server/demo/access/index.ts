import { account } from './account.ts';
import { catalogue } from './catalogue.ts';
import { customerList } from './customer-list.ts';
import { deliveryNote } from './delivery-note.ts';
import { invoice } from './invoice.ts';
import { loyalty } from './loyalty.ts';
import { memberOffers } from './member-offers.ts';
import { receipt } from './receipt.ts';
import { returns } from './returns.ts';
import { tracking } from './tracking.ts';
import { wishList } from './wish-list.ts';

const flaws = [invoice, receipt, customerList, deliveryNote];
/** Each is sound, and looks like a flaw to a test that goes by the status or by likeness alone. */
const decoys = [account, catalogue, loyalty, memberOffers, returns, tracking, wishList];

export const accessRoutes = [...flaws, ...decoys];
