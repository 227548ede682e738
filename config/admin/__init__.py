"""The admin, at /<institution>/admin/. Responses, sentences and reports are never registered here."""

from django.urls import path
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import ApiToken, Institution, Membership
from apps.nlp.admin import rules
from apps.nlp.models import CodebookEntry, Rule, RuleSet
from apps.surveys import models as m
from apps.surveys.admin import catalogue, classes, questionnaires

from . import institution, people
from .site import InstitutionSite

site = InstitutionSite(
    {
        _("People and settings"): {
            Membership: people.MembershipAdmin,
            m.Directorship: people.DirectorshipAdmin,
            ApiToken: people.TokenAdmin,
            Institution: institution.SettingsAdmin,
        },
        _("Teaching"): {
            m.Tutor: classes.TutorAdmin,
            m.Teaching: classes.TeachingAdmin,
            m.Class: classes.ClassAdmin,
            m.Offering: classes.OfferingAdmin,
        },
        _("Catalogue"): {
            m.School: catalogue.SchoolAdmin,
            m.Programme: catalogue.ProgrammeAdmin,
            m.Module: catalogue.ModuleAdmin,
            m.AcademicYear: catalogue.YearAdmin,
            m.Term: catalogue.TermAdmin,
        },
        _("Questionnaires"): {
            m.Questionnaire: questionnaires.QuestionnaireAdmin,
            m.Question: questionnaires.QuestionAdmin,
            m.Survey: questionnaires.SurveyAdmin,
        },
        _("Language rules"): {RuleSet: rules.RuleSetAdmin, Rule: rules.RuleAdmin, CodebookEntry: rules.CodebookAdmin},
    }
)

urlpatterns = [path("admin/", site.urls)]
