import { accessRoutes } from '../access/index.ts';
import { admin } from './admin.ts';
import { assets } from './assets.ts';
import { orderDetail } from './order-detail.ts';
import { orderList } from './order-list.ts';
import { signIn } from './sign-in.ts';

/** One feature a file. A feature with a planted flaw says so at its top, and mends it when `c.var.fixed` is set. */
export const routes = [assets, signIn, orderList, orderDetail, admin, ...accessRoutes];
