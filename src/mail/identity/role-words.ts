/** Words of display names and domains that name a function and no sender. Model-written, in lower case. */
export const ROLE_WORDS = `
  account accounts admin administrator alert alerts app auth auto automated billing booking bookings care center centre
  client com community confirm confirmation contact corp customer customers daemon delivery department dept desk do dont
  email fraud gmbh group hello help helpdesk hr human id inc info information invoice invoices it llc login ltd mail
  mailbox mailer manager marketing member members message messages my net new news newsletter no noreply not notice
  notices notification notifications office official online order orders org password pay payment payments payroll portal
  postmaster prevention protection receipt receipts reply reservations resources root safe sales secure security server
  service services shipping shop sign signin staff store subsystem support system team tech technical the unknown update
  updates user verification verify web webmail webmaster welcome www your
  bestellung dein ihr konto kunden kundendienst kundenservice rechnung sicherheit
  assistance clients commande compte de équipe facture la le sécurité votre
  al atención cliente clientes cuenta equipo responder seguridad servicio soporte
  ao atendimento conta equipe não segurança serviço suporte
  assistenza clienti servizio sicurezza supporto beveiliging klantenservice
  bezpieczeństwo biuro klienta obsługa obsługi pomoc zespół
  администратор безопасности команда поддержка поддержки служба
  客服 客服中心 客户服务 管理员 系统管理员 系统通知 お知らせ カスタマーサービス カスタマーサポート サポート 事務局 管理者 고객센터 관리자
`
  .trim()
  .split(/\s+/);
